site_name: Markdown extensions
repo_url: https://example.com/repo
edit_uri: edit/main/docs
copyright: Copyright the authors
theme:
  name: material
  font: false
  features: [navigation.footer, navigation.tabs, navigation.top, content.action.edit]
markdown_extensions:
  - attr_list
  - def_list
  - footnotes
  - admonition
  - md_in_html
  - toc: {permalink: true}
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.blocks.admonition
  - pymdownx.blocks.definition
  - pymdownx.blocks.details
  - pymdownx.blocks.html
  - pymdownx.blocks.tab: {alternate_style: true}
  - pymdownx.caret
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.inlinehilite
  - pymdownx.keys
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
  - pymdownx.tasklist: {custom_checkbox: true}
