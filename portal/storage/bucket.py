"""Uploads in an S3-compatible bucket. It fails as a disk does, with OSError, so no caller need know which it has."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from boto3.exceptions import Boto3Error  # type: ignore[import-untyped]
from botocore.config import Config  # type: ignore[import-untyped]
from botocore.exceptions import BotoCoreError, ClientError  # type: ignore[import-untyped]
from django.core.files import File
from django.utils.functional import cached_property
from storages.backends.s3 import S3Storage  # type: ignore[import-untyped]

from portal.storage.failures import BucketFailed

BYTES_A_REQUEST = 1_000_000


class BucketStorage(S3Storage):  # type: ignore[misc]
    # As in a folder, a name that is taken never gets other bytes.
    file_overwrite = False
    client_config = Config(
        # A store that is down must not hold the threads that technicians' answers need for minutes.
        connect_timeout=3,
        read_timeout=15,
        retries={"mode": "standard", "total_max_attempts": 2},
        s3={"addressing_style": "path"},
        # Not every S3-compatible server knows Amazon's newer checksums.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )

    def __str__(self) -> str:
        return f'the bucket "{self.bucket_name}" at {self.endpoint_url}'

    @cached_property
    def connection(self) -> Any:
        """One for the process. Its client is thread-safe, and the library would load megabytes for each thread."""
        return super().connection

    @contextmanager
    def failing_as_a_disk(self) -> Iterator[None]:
        try:
            yield
        except ClientError as error:
            code, status = error.response["Error"].get("Code"), error.response["ResponseMetadata"]["HTTPStatusCode"]
            if code == "NoSuchBucket":
                raise BucketFailed(f"{self} does not exist") from error
            if status in (401, 403):
                raise BucketFailed(f"{self} refuses this access key ({code})") from error
            raise BucketFailed(f"{self} answers with an error ({code})") from error
        except (BotoCoreError, Boto3Error) as error:
            raise BucketFailed(f"{self} cannot be reached ({type(error).__name__})") from error

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        if mode != "rb":
            raise ValueError("A stored file is opened only to read its bytes.")
        with self.failing_as_a_disk():
            return _StoredFile(self, super()._open(name, mode).obj, name)

    def _save(self, name: str, content: "File[bytes]") -> Any:
        with self.failing_as_a_disk():
            return super()._save(name, content)

    def delete(self, name: str) -> None:
        with self.failing_as_a_disk():
            super().delete(name)

    def exists(self, name: str) -> Any:
        with self.failing_as_a_disk():
            return super().exists(name)

    def listdir(self, name: str) -> Any:
        with self.failing_as_a_disk():
            return super().listdir(name)

    def size(self, name: str) -> Any:
        with self.failing_as_a_disk():
            return super().size(name)

    def url(self, name: str) -> str:
        raise ValueError("Uploads have no address of their own: a view checks who asks, and sends the file.")


class _StoredFile(File):  # type: ignore[type-arg]
    def __init__(self, storage: BucketStorage, stored: Any, name: str) -> None:
        super().__init__(None, name)
        self._storage, self._stored, self.size = storage, stored, stored.content_length
        self.open()

    def open(self, mode: str | None = None, *args: Any, **kwargs: Any) -> Self:
        # A model's field opens its file again after closing it, and Django's own would look for it on the disk.
        self.file = io.BufferedReader(_Ranges(self._storage, self._stored), BYTES_A_REQUEST)
        return self


class _Ranges(io.RawIOBase):
    """Fetches only what is read. The library would fetch a whole zip of 1,000 MB to show one page of it."""

    def __init__(self, storage: BucketStorage, stored: Any) -> None:
        self._storage, self._stored, self._position = storage, stored, 0
        self._size: int = stored.content_length

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("Cannot seek to before the start of a file.")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        data = self._fetch(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return self._fetch(self._size)

    def _fetch(self, most: int) -> bytes:
        end = min(self._position + most, self._size)
        if end <= self._position:
            return b""
        with self._storage.failing_as_a_disk():
            data: bytes = self._stored.get(Range=f"bytes={self._position}-{end - 1}")["Body"].read()
        self._position += len(data)
        return data
