"""What programs read: feeds, CSV, XML and WARC."""

#: A signal, sent with the `error` and whether it `has_lost_items`, when a file cannot be written.
output_failed = object()

#: Replacements for Scrapy's own, for the FEED_EXPORTERS setting.
EXPORTERS = {
    "csv": "crawlpolicy.export.csv.CsvExporter",
    **dict.fromkeys(["jl", "jsonl", "jsonlines"], "crawlpolicy.export.appending.JsonLinesExporter"),
    "xml": "crawlpolicy.export.xml.XmlExporter",
}
