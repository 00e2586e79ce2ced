"""What features may ask the index. Each answer is for the disk as far as it has been indexed, without the buffers."""

from kwlsp.index.queries.declarations import DeclarationQueries, Declarers, StoredDeclaration
from kwlsp.index.queries.keywords import KeywordQueries
from kwlsp.index.queries.links import LinkQueries
from kwlsp.index.queries.search import SearchQueries
from kwlsp.index.queries.statistics import BookSize, StatisticsQueries

__all__ = ["BookSize", "Declarers", "Queries", "StoredDeclaration"]


class Queries(KeywordQueries, DeclarationQueries, SearchQueries, LinkQueries, StatisticsQueries):
    """All the queries, on one object."""
