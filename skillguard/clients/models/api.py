"""What the providers that call an HTTP API through an SDK have in common."""

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any, Self

from skillguard.clients.models.chat import ChatRequest, Rejected, Reply
from skillguard.clients.models.http_failures import explained
from skillguard.clients.models.provider import is_scripted
from skillguard.clients.models.providers import PROVIDERS, Options
from skillguard.clients.models.tool_names import ToolNames


class ApiProvider(ABC):
    kind: str
    """Its name in the table of providers."""

    def __init__(
        self,
        model: str,
        base_url: str | None = None,
        timeout: float = 300,
        parameters: Mapping[str, Any] | None = None,
    ) -> None:
        self.model = model
        self._base_url = base_url
        self._timeout = timeout
        self._parameters = parameters or {}
        self._key_variable = PROVIDERS[self.kind].key_variables[0]
        self._client: Any = None
        self._lock = threading.Lock()

    @classmethod
    def create(cls, options: Options) -> Self:
        return cls(options.model, options.base_url, options.timeout, options.parameters)

    def chat(self, request: ChatRequest) -> Reply:
        names = ToolNames(request)
        parameters = {**request.parameters, **self._parameters}
        given = {name: value for name, value in parameters.items() if value is not None}
        try:
            return names.received(self._exchange(names.sent(request._replace(parameters=given))))
        except Rejected as rejected:
            if rejected.finish is None:
                raise
            return Reply(finish=rejected.finish, scripted=is_scripted(self.model))

    @abstractmethod
    def _exchange(self, request: ChatRequest) -> Reply: ...

    @abstractmethod
    def _sdk(self) -> ModuleType:
        """Raises MissingExtra."""

    @abstractmethod
    def _connect(self, sdk: Any, key: str, **settings: Any) -> Any:
        """The SDK's client. Raises CannotRun if there is nothing to log in with."""

    @contextmanager
    def _calling(self) -> Iterator[Any]:
        with self._lock:
            sdk = self._sdk()
            key = os.environ.get(self._key_variable, "").strip()
            self._client = self._client or self._connect(
                sdk, key, timeout=self._timeout, max_retries=0
            )
        with explained(sdk, self.model, str(self._client.base_url), self._key_variable):
            yield self._client
