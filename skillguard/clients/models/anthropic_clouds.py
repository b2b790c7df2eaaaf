"""Claude on Amazon Bedrock, Google Vertex AI and Microsoft Foundry. The SDK finds the login."""

from typing import Any

from skillguard.clients.models.anthropic_provider import AnthropicProvider
from skillguard.clients.models.chat import ChatRequest, Reply
from skillguard.clients.redaction import redact
from skillguard.core.finding import quoted
from skillguard.core.problems import CannotRun


class _Cloud(AnthropicProvider):
    _set_up: str

    def _exchange(self, request: ChatRequest) -> Reply:
        try:
            return super()._exchange(request)
        except CannotRun:
            raise
        except Exception as error:  # Each cloud's login library has exceptions of its own.
            cause = f"cannot log in to {self.kind}: {quoted(redact(str(error)), 300)}"
            raise CannotRun(cause, self._set_up) from None


class BedrockProvider(_Cloud):
    kind = "bedrock"
    _set_up = (
        "Set AWS_REGION and AWS_BEARER_TOKEN_BEDROCK, or install anthropic[bedrock] "
        "to use your AWS profile."
    )

    def _connect(self, sdk: Any, key: str, **settings: Any) -> Any:
        return sdk.AnthropicBedrock(api_key=key or None, base_url=self._base_url, **settings)


class VertexProvider(_Cloud):
    kind = "vertex"
    _set_up = (
        "Set CLOUD_ML_REGION, ANTHROPIC_VERTEX_PROJECT_ID and CLOUDSDK_AUTH_ACCESS_TOKEN, or in "
        "place of the token install anthropic[vertex] to use your default credentials."
    )

    def _connect(self, sdk: Any, key: str, **settings: Any) -> Any:
        return sdk.AnthropicVertex(access_token=key or None, base_url=self._base_url, **settings)


class FoundryProvider(_Cloud):
    kind = "foundry"
    _set_up = "Set ANTHROPIC_FOUNDRY_API_KEY, and ANTHROPIC_FOUNDRY_RESOURCE or --base-url."

    def _connect(self, sdk: Any, key: str, **settings: Any) -> Any:
        url = self._base_url and self._base_url.rstrip("/").removesuffix("/v1")
        return sdk.AnthropicFoundry(api_key=key or None, base_url=url, **settings)
