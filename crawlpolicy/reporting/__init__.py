"""What people and programs are told about a job: progress, summaries, reports and feeds."""

#: A signal, sent with the `error` when a response cannot be archived.
archive_failed = object()

#: Replacements for Scrapy's own, for the FEED_EXPORTERS setting.
EXPORTERS = {
    "csv": "crawlpolicy.export.csv.CsvExporter",
    "xml": "crawlpolicy.export.xml.XmlExporter",
}
