import { expect, test } from "vitest";
import { asDisplay, formatFragment, type Link, parseFragment } from "../src/state/fragment";

const BLANK: Link = { source: {}, recipe: {}, display: {}, names: [], anchors: [] };
const AWKWARD = [
  "1",
  "true",
  "a,b",
  'a "b"',
  "a=b",
  "a&b#c",
  "50% + 1",
  "Größe 高",
  "two\nlines",
  "__proto__",
];

test("a link is spelled as the manual shows it", () => {
  const fragment =
    "sample=iris&algorithm=tree&k=4&weights=a%3D2,b%3D0.5&leave_out=3,7-9&axes=a,b&names=Owls,,Wrens";
  const link = parseFragment(`#${fragment}`);
  expect(link).toEqual({
    source: { sample: "iris" },
    recipe: { algorithm: "tree", k: 4, weights: { a: 2, b: 0.5 }, leave_out: "3,7-9" },
    display: { axes: ["a", "b"] },
    names: ["Owls", "", "Wrens"],
    anchors: [],
  });
  expect(formatFragment(link)).toBe(fragment);
});

test.each(AWKWARD)("the name %j comes back from every kind of field", (name) => {
  const recipe = { label: name, columns: [name, "x"], log: [name], weights: { [name]: 2 } };
  const link = { ...BLANK, recipe, display: { colour: name, strips: [name] }, names: ["", name] };
  expect(parseFragment(formatFragment(link))).toEqual(link);
});

test("a switch needs no value, and may be spelled as the command's flag", () => {
  expect(parseFragment("row-z&transpose=1&log=false").recipe).toEqual({
    row_z: true,
    transpose: true,
    log: false,
  });
});

test("a choice that is not of its kind goes to the engine as typed, and such a display is ignored", () => {
  const { recipe, display } = parseFragment("k=many&axes=one&limits=3,1&flipped=4,x&unknown=1");
  expect([recipe, display]).toEqual([{ k: "many" }, { flipped: [4] }]);
  expect(asDisplay({ flipped: "x", marks: false, other: 1 })).toEqual({ flipped: [], marks: false });
});

test("only a table at an address has anchors in its link, and only their short part", () => {
  const named = { ...BLANK, names: ["Owls"], anchors: ["short.long"] };
  expect(formatFragment({ ...named, source: { data: "a.csv" } })).toBe("data=a.csv&names=Owls&anchors=short");
  expect(formatFragment({ ...named, source: { sample: "iris" } })).toBe("sample=iris&names=Owls");
});
