// Runs Vite on the jobs that bundles.py writes to standard input.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "vite";

const root = fileURLToPath(new URL("..", import.meta.url));

// The oldest that docs/platforms.md names.
const BROWSERS = ["chrome112", "firefox121", "safari16.4"];

// A sheet that is only imported never reaches a shadow root, so shadow.ts must hold it too.
const shadowSheets = {
  name: "shadow-sheets",
  buildEnd() {
    const ids = [...this.getModuleIds()];
    const lacking = ids.filter((id) => id.endsWith(".css") && !ids.includes(`${id}?inline`));
    if (lacking.length) this.error(`Add to the sheets of src/embed/shadow.ts: ${lacking.join(", ")}`);
  },
};

for (const { folder, pages, script, name, format, define, notices } of JSON.parse(readFileSync(0, "utf8"))) {
  const output = {
    format,
    entryFileNames: `${name}.js`,
    assetFileNames: `${name}[extname]`,
    codeSplitting: false,
  };
  await build({
    configFile: false,
    root,
    base: "./",
    publicDir: false,
    logLevel: "warn",
    define,
    plugins: name === "covey" ? [shadowSheets] : [],
    build: {
      outDir: folder,
      emptyOutDir: false,
      target: BROWSERS,
      license: Boolean(notices) && { fileName: `${name}.licences.json` },
      modulePreload: { polyfill: false },
      reportCompressedSize: false,
      cssCodeSplit: Boolean(pages),
      rolldownOptions: pages
        ? { input: pages }
        : { input: script, preserveEntrySignatures: "strict", output },
    },
  });
}
