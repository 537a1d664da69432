"""What programs read: feeds, CSV, tables, XML and WARC."""

#: A signal, sent with the `error` and whether it `has_lost_items`, when a file cannot be written.
output_failed = object()

#: The formats that Scrapy lacks.
TABLE_EXPORTERS = {
    "parquet": "crawlpolicy.export.tables.parquet.ParquetExporter",
    "xlsx": "crawlpolicy.export.tables.xlsx.XlsxExporter",
}
#: Those, and replacements for Scrapy's own, for the FEED_EXPORTERS setting.
EXPORTERS = {
    **TABLE_EXPORTERS,
    "csv": "crawlpolicy.export.csv.CsvExporter",
    **dict.fromkeys(["jl", "jsonl", "jsonlines"], "crawlpolicy.export.appending.JsonLinesExporter"),
    "xml": "crawlpolicy.export.xml.XmlExporter",
}
