"""The catalogue. A change here needs a migration."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Index, Integer, MetaData, Table, Text

metadata = MetaData()

resources = Table(
    "resources",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("job", Text, nullable=False),
    Column("ontology_id", ForeignKey("resources.id", ondelete="CASCADE")),
    Column("parent_id", ForeignKey("resources.id", ondelete="CASCADE"), index=True),
    Column("awaited_id", ForeignKey("resources.id", ondelete="SET NULL"), index=True),
    Column("name", Text),
    Column("key", Text, unique=True),
    Column("users_data", Boolean, nullable=False),
    Column("parameters", JSON, nullable=False),
    Column("status", Text, nullable=False, index=True),
    Column("progress", Double, nullable=False),
    Column("stage", Text),
    Column("error", JSON(none_as_null=True)),
    Column("result", JSON, nullable=False),
    Column("folder", Text),
    Column("hashes", JSON, nullable=False),
    Column("queue", Text),
    Column("ticket", Text),
    Column("run", Text),
    Column("attempts", Integer, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("requested_at", Double, nullable=False),
    Column("finished_at", Double),
    Index("ix_resources_kind_name", "kind", "name"),
    Index("ix_resources_ontology_kind", "ontology_id", "kind"),
)

term_sets = Table(
    "term_sets",
    metadata,
    Column("id", Text, primary_key=True),
    Column("ontology_id", ForeignKey("resources.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("description", Text),
    Column("source", Text, nullable=False),
    Column("members", JSON, nullable=False),
    Column("size", Integer, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("seeds", JSON, nullable=False, server_default="[]"),
    Column("rejected", JSON, nullable=False, server_default="[]"),
    Column("rule", Text),
    Column("resolved_rule", Text),
    Column("previous", Text),
)

heartbeats = Table(
    "heartbeats",
    metadata,
    Column("worker", Text, primary_key=True),
    Column("at", Double, nullable=False),
)

identity = Table("identity", metadata, Column("id", Text, primary_key=True))
