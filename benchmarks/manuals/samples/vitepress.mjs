import { readdirSync } from "node:fs";

const pages = readdirSync("docs").filter((name) => name.endsWith(".md"));

export default {
  title: "npm manual",
  ignoreDeadLinks: true,
  markdown: { math: true },
  themeConfig: {
    nav: [{ text: "Commands", link: "/commands-npm" }],
    sidebar: pages.map((name) => ({ text: name.slice(0, -3), link: `/${name}` })),
    editLink: { pattern: "https://example.com/edit/:path" },
  },
};
