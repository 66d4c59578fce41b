"""Alembic's entry point. `ontocarve.store.migration` hands it an open transaction."""

from alembic import context

from ontocarve.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
with context.begin_transaction():
    context.run_migrations()
