import argparse

from scrapy.exceptions import UsageError

from crawlsuite.cli.base import DatabaseCommand, read_ids
from crawlsuite.jobs.queries import jobs


class Command(DatabaseCommand):
    """Cancel jobs of the bridge. `status` lists their ids.

    crawlsuite cancel 12
    """

    creates_database = False

    def syntax(self) -> str:
        return "JOB_ID ..."

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if not args:
            raise UsageError("Name a job by its id.")
        for job_id in read_ids(args):
            print(f"Job {job_id} is {jobs.cancel(job_id)}.")
