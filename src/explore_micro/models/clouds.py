"""Models at Bedrock, Vertex and Azure. The SDKs' own clients find the address and the credentials."""

import os
import re
from dataclasses import dataclass
from importlib import import_module
from urllib.parse import urlsplit

from explore_micro.io.secrets import masked
from explore_micro.io.text import one_line
from explore_micro.models.anthropic_messages import MESSAGES
from explore_micro.models.dialect import Dialect
from explore_micro.models.endpoints import CloudClient, Endpoint, public_url
from explore_micro.models.openai_responses import RESPONSES
from explore_micro.models.prices import list_price
from explore_micro.models.served import ServedModel
from explore_micro.models.spending import Wallet
from explore_micro.records.errors import InputError

_KEYS = (
    *("AWS_BEARER_TOKEN_BEDROCK", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"),
    *("ANTHROPIC_FOUNDRY_API_KEY", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"),
)


@dataclass(frozen=True)
class Cloud:
    """Implements Provider."""

    provider: str
    seller: str
    """Its name in the price list."""
    dialect: Dialect
    client: CloudClient
    address_variable: str

    def __call__(self, name: str, base_url: str | None, wallet: Wallet) -> ServedModel:
        if base_url:
            # A project's settings could name any host, and the account's credentials would go there.
            raise InputError(f"{self.provider}/... takes no base URL; set {self.address_variable} instead")
        try:
            client = getattr(import_module(self.dialect.sdk), self.client.name)(**self.client.arguments)
        except Exception as error:
            cause = one_line(masked(str(error)), 300).partition(". ")[0]
            raise InputError(f"{self.provider}/{name} is not set up ({cause}); {self.client.setup}") from None
        url = public_url(str(client.base_url))
        endpoint = Endpoint(
            origin=urlsplit(url)._replace(path="").geturl(),
            url=url,
            secrets=tuple(key for variable in _KEYS if len(key := os.environ.get(variable, "")) >= 4),
            trusted=True,
            cloud=self.client,
        )
        price = list_price(self.seller, name, "")
        return ServedModel(f"{self.provider}/{name}", self.dialect, endpoint, price, wallet)


bedrock = Cloud(
    "bedrock",
    "aws",
    MESSAGES,
    CloudClient(
        "AsyncAnthropicBedrock",
        "set AWS_REGION, and either set AWS_BEARER_TOKEN_BEDROCK or "
        "pip install 'explore-micro[bedrock]' and log in to AWS",
    ),
    "ANTHROPIC_BEDROCK_BASE_URL",
)
vertex = Cloud(
    "vertex",
    "google",
    MESSAGES,
    CloudClient(
        "AsyncAnthropicVertex",
        "pip install 'explore-micro[vertex]', set CLOUD_ML_REGION and ANTHROPIC_VERTEX_PROJECT_ID, "
        "and run `gcloud auth application-default login`",
    ),
    "ANTHROPIC_VERTEX_BASE_URL",
)
_foundry = Cloud(
    "azure",
    "azure",
    MESSAGES,
    CloudClient("AsyncAnthropicFoundry", "set ANTHROPIC_FOUNDRY_RESOURCE and ANTHROPIC_FOUNDRY_API_KEY"),
    "ANTHROPIC_FOUNDRY_BASE_URL",
)


def azure(name: str, base_url: str | None, wallet: Wallet) -> ServedModel:
    """A deployment whose name holds `claude` speaks Anthropic's API, and any other OpenAI's."""
    if "claude" in name.lower():
        return _foundry(name, base_url, wallet)
    # The v1 routes serve every current model, and take no dated version.
    arguments = {"api_version": "v1"}
    if address := os.environ.get("AZURE_OPENAI_ENDPOINT", "").strip():
        arguments["base_url"] = re.sub(r"(?<!/)/openai([/?].*)?$", "", address).rstrip("/") + "/openai/v1"
    client = CloudClient("AsyncAzureOpenAI", "set AZURE_OPENAI_ENDPOINT and AZURE_OPENAI_API_KEY", arguments)
    return Cloud("azure", "azure", RESPONSES, client, "AZURE_OPENAI_ENDPOINT")(name, base_url, wallet)
