import katex from "rehype-katex";
import math from "remark-math";

const docs = { editUrl: "https://example.com/edit", remarkPlugins: [math], rehypePlugins: [katex] };

export default {
  title: "npm manual",
  url: "https://example.com",
  baseUrl: "/",
  onBrokenLinks: "ignore",
  onBrokenAnchors: "ignore",
  markdown: { format: "detect" },
  presets: [["classic", { docs, blog: false }]],
  themeConfig: { navbar: { title: "npm manual" }, footer: { copyright: "Copyright the authors" } },
};
