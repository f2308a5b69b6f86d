"""What each kind of job does. The model is asked outside any transaction, and a job ends with its results."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from neo4j import Transaction

from hygm_client.client import Client
from hygm_client.results import Ingested
from hygm_client.worker import calls
from hygm_client.worker.calls import Writing
from hygm_client.worker.growth.run import Proposer, run
from hygm_client.worker.mirror import Mirror
from hygm_client.worker.queue import Job, Queue
from hygm_procedures.api.jobs import MessageFields
from hygm_procedures.api.model_answers import Answers, gather_answers
from hygm_procedures.api.sidecar_client import SidecarCalls
from hygm_procedures.core.ids import checked_id
from hygm_procedures.core.schema import MESSAGE

_log = logging.getLogger("hygm.worker")


@dataclass(frozen=True)
class Tasks:
    client: Client
    queue: Queue
    sidecar: SidecarCalls
    proposer: Proposer

    def do(self, jobs: Sequence[Job]) -> None:
        match jobs[0]["kind"]:
            case "derive":
                self._derive(jobs[0])
            case "relabel":
                self._relabel(jobs[0])
            case _:
                self._write(jobs)

    def _write(self, jobs: Sequence[Job]) -> None:
        answers = self._ask(jobs)

        def commit(transaction: Transaction) -> None:
            for job, own_answers in zip(jobs, answers, strict=True):
                self.queue.finish(transaction, job, self._commit(transaction, job, own_answers))

        self.client.transact(commit)

    def _ask(self, jobs: Sequence[Job]) -> list[Answers]:
        """Return the model's answers for each job. They are asked for together."""

        def look(transaction: Transaction) -> list[calls.Unread | None]:
            writings = (self._writing(transaction, job) for job in jobs)
            return [writing and self.client.using(transaction).run(calls.unread(writing)) for writing in writings]

        unread = self.client.transact(look)
        due = list(filter(None, unread))
        texts, passages = chain(*(each.texts for each in due)), chain(*(each.passages for each in due))
        answers = gather_answers(self.sidecar, due[0].ontology, texts, passages) if due else Answers()
        return [answers.only(each.texts, each.passages) if each else Answers() for each in unread]

    def _commit(self, transaction: Transaction, job: Job, answers: Answers) -> str | None:
        """Write one job's results. Return a note to keep on it, if it did not store what it was given."""
        client, writing = self.client.using(transaction), self._writing(transaction, job)
        mirror, here = self._mirror(transaction, job), None
        if job[MESSAGE]:
            if writing and writing.turns:
                here = job["user_id"], writing.session, writing.turns[0]["id"]
            for place in mirror.turns_to_erase(here):
                client.run(calls.forget_turn(*place))
        if writing is None:
            return None if job["gone"] else "skipped: the message has no text"
        results = client.run(calls.commit(writing, answers.as_text()))
        if here:
            mirror.bind(here[2])
        return _note_on(job, results[0]) if results and results[0].skipped else None

    def _writing(self, transaction: Transaction, job: Job) -> Writing | None:
        """Return None for a message that is gone, or has no text."""
        if job["kind"] == "message" and (job["gone"] or job["fields"][0] is None):
            return None
        user, session = checked_id(job["user_id"], "its user"), checked_id(job["session_id"], "its session")
        if job["kind"] == "reextract":
            return Writing(user, session, None, {})
        if job["kind"] == "ingest":
            options = {name: job[name] for name in ("started_at", "append")}
            options |= {"now": job["created_at"], "keep_newer": True}
            return Writing(None if job["anonymous"] else user, session, json.loads(job["turns"]), options)
        turn_id = checked_id(job.turn_id, "its id")
        if job[MESSAGE]:
            turn_id = self._mirror(transaction, job).turn_id()
        turn = dict(zip(MessageFields._fields, job["fields"], strict=True)) | {"id": turn_id}
        # A message's edits are in order already, whatever the clock did, unless this one failed and was overtaken.
        options = {"now": job["created_at"], "mirror": True, "keep_newer": job["error"] is not None}
        return Writing(user, session, [turn], options)

    def _mirror(self, transaction: Transaction, job: Job) -> Mirror:
        return Mirror(transaction, self.client.label_prefix(), job)

    def _relabel(self, job: Job) -> None:
        """One batch, and then the job goes back, so that other users get their turn."""
        if self.client.relabel(job["user_id"]).remaining:
            self.queue.release([job])
        else:
            self.client.transact(lambda transaction: self.queue.finish(transaction, job))

    def _derive(self, job: Job) -> None:
        user = job["user_id"]
        delta = self.client.run(calls.start_run(user)).delta
        finding = run(delta, self.proposer, self.sidecar) if delta.sessions else None

        def commit(transaction: Transaction) -> calls.Finished | None:
            self.queue.finish(transaction, job)
            return self.client.using(transaction).run(calls.finish_run(user, finding)) if finding else None

        if finished := self.client.transact(commit):
            _log.info("Job %s: version %d is %s", job["job_id"], finished.version, finished.status)


def _note_on(job: Job, result: Ingested) -> str | None:
    if result.warnings:
        return "; ".join(result.warnings)
    if job["kind"] == "ingest" and not result.turns:
        return "skipped: its turns were taken for a resend; if they are new, give them ids or pass the option append"
    return None
