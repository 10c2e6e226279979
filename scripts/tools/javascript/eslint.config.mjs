import js from "@eslint/js";

export default [
  js.configs.recommended,
  // The page's scripts share their globals, and TypeScript checks that each name is defined.
  { languageOptions: { sourceType: "script" }, rules: { "no-undef": "off" } },
];
