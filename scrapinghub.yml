# For Scrapy Cloud: `shub deploy PROJECT_ID`. See docs/deploy.md.
#
# Add `project: PROJECT_ID` to leave the number out of the command, and `stack:` to choose one of
# Zyte's stacks. It needs Python 3.11 or newer; requirements.txt brings the Scrapy version.
requirements:
  file: requirements.txt
