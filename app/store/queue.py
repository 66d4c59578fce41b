"""DBOS's queues. They share the catalogue's database, so a resource and its job are stored together."""

from dbos import DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowSerializationFormat
from sqlalchemy import Connection

from ontocarve.store.database import Database

APPLICATION = "ontocarve"
APPLICATION_VERSION = "1"
"""The version of the workflow's steps, not of the release: a new one would strand queued jobs."""
WORKFLOW = "run_job"


class JobQueue:
    def __init__(self, database: Database) -> None:
        self.client = DBOSClient(
            system_database_engine=database.engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            retry_connection_errors=False,
            lazy=True,
        )

    def enqueue(self, connection: Connection, queue: str, resource_id: str, ticket: str) -> None:
        options = EnqueueOptions(
            workflow_name=WORKFLOW,
            queue_name=queue,
            workflow_id=ticket,
            app_version=APPLICATION_VERSION,
            serialization_type=WorkflowSerializationFormat.PORTABLE,
        )
        self.client.enqueue_in_transaction(connection, options, resource_id, ticket)
