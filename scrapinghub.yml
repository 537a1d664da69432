# For Scrapy Cloud: `shub deploy PROJECT_ID`. See docs/deploy.md.
#
# Add `project: PROJECT_ID` to leave the number out of the command. The stack only has to bring
# Python 3.11 or newer, since requirements.txt replaces its Scrapy and its entry point.
stacks:
  default: scrapy:2.11
requirements:
  file: requirements.txt
