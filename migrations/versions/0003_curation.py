"""What a term set was made from: its seeds, rejections and rule, and the set that it was carried from."""

from alembic import op
from sqlalchemy import JSON, Column, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for name in ("seeds", "rejected"):
        op.add_column("term_sets", Column(name, JSON, nullable=False, server_default="[]"))
    for name in ("rule", "resolved_rule", "previous"):
        op.add_column("term_sets", Column(name, Text))
