// Prints the top-level declarations of Vue and Svelte components, as their own compilers parse them.
// The arguments are the folder that has those compilers, and the components.
const fs = require("node:fs");
const path = require("node:path");

const [folder, ...files] = process.argv.slice(2);
const load = require("node:module").createRequire(path.join(folder, "index.js"));
const vue = load("@vue/compiler-sfc");
const svelte = load("svelte/compiler");

// Returns each script's statements, with the offset that their positions count from.
function scripts(file, text) {
  if (file.endsWith(".svelte")) {
    const { instance, module } = svelte.parse(text, { modern: true });
    return [instance, module].filter(Boolean).map((script) => [script.content.body, 0]);
  }
  const { script, scriptSetup } = vue.parse(text).descriptor;
  return [script, scriptSetup].filter(Boolean).map(({ content, loc }) => {
    const { program } = vue.babelParse(content, { sourceType: "module", plugins: ["typescript"] });
    return [program.body, loc.start.offset];
  });
}

function bound(node) {
  if (!node) return [];
  if (node.type === "Identifier") return [node];
  const parts = node.declarations ?? node.properties ?? node.elements;
  if (parts) return parts.flatMap(bound);
  return bound(node.declaration ?? node.id ?? node.left ?? node.argument ?? node.value);
}

const facts = files.flatMap((file) => {
  const text = fs.readFileSync(file, "utf8");
  return scripts(file, text).flatMap(([statements, offset]) =>
    statements
      .filter((statement) => statement.type.endsWith("Declaration") && statement.type !== "ExportDefaultDeclaration")
      .flatMap(bound)
      .map(({ name, start }) => [file, name, text.slice(0, offset + start).split("\n").length]),
  );
});
console.log(JSON.stringify(facts));
