// Runs Vite on the jobs that bundles.py writes to standard input.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "vite";

const root = fileURLToPath(new URL("..", import.meta.url));

for (const { folder, pages, script, name, format, define } of JSON.parse(readFileSync(0, "utf8"))) {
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
    build: {
      outDir: folder,
      emptyOutDir: false,
      target: "es2022",
      modulePreload: { polyfill: false },
      reportCompressedSize: false,
      cssCodeSplit: Boolean(pages),
      rolldownOptions: pages
        ? { input: pages }
        : { input: script, preserveEntrySignatures: "strict", output },
    },
  }).catch((error) => {
    console.error(error.message);
    process.exit(1);
  });
}
