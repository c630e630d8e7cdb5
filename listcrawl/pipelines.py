"""The item pipelines and their item, under the names by which a Scrapy project refers to them."""

from listcrawl.crawl.item import PageItem
from listcrawl.crawl.pipelines import FilterPipeline, LabelPipeline, SegmentPipeline, WritePipeline

__all__ = ["FilterPipeline", "LabelPipeline", "PageItem", "SegmentPipeline", "WritePipeline"]
