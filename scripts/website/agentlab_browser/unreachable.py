"""Why a request failed, from the little that a browser tells a page."""

import ipaddress
from urllib.parse import urlsplit

import js

from agentlab.models.live.address import Address
from agentlab.models.live.setup import Setup
from agentlab.models.providers import PROVIDERS

# What to do when a server is there, but does not let this page in.
LET_IN = {
    "ollama": "Ollama is running, but does not take requests from this site. Set the environment "
    "variable OLLAMA_ORIGINS to {origin}, then quit Ollama and start it again.",
    "lmstudio": "LM Studio is running, but does not take requests from a web page. In its "
    'Developer tab, open the server\'s settings and turn on "Enable CORS".',
    "own": "{server} answers, but does not let this page read its replies. Check the address. "
    "Then set the server to allow requests from {origin} (CORS).",
    "hosted": "{server} answers, but did not let this page read its reply, so the browser hides "
    "the reason. Check your key and your limits on the host's web site. If they are fine, the "
    "host, or a filter on your network, does not allow web pages (CORS): use another host.",
}
SITE_SETTINGS = (
    'Press the icon to the left of the address bar, open "Site settings", and allow {setting}.'
)
SETTING = {
    "loopback-network": '"Apps on device" or "Local network access"',
    "local-network": '"Local network"',
}


def explain(
    setup: Setup,
    broke_off: bool = False,
    redirected: bool = False,
    is_there: bool = False,
    permission: str = "",
    is_online: bool = True,
) -> str:
    address, kind = setup.address, local_server(setup)
    provider = PROVIDERS[kind or setup.provider]
    is_near = address.is_this_computer or _is_on_local_network(address)
    if broke_off:
        text = "The reply from {server} broke off, so none of it was used. Try again."
    elif redirected:
        text = "{server} points to another address. Use that one in {address_from}."
    elif is_there:
        is_hosted = provider.key_setting and address.server in provider.base_url
        text = LET_IN[kind or ("hosted" if is_hosted else "own")]
    elif permission == "denied":
        text = f"The browser does not let this site reach {{server}}. {SITE_SETTINGS}"
    elif not is_online and not address.is_this_computer:
        text = "Could not reach {server}: this computer is offline."
    elif js.location.protocol == "https:" and address.scheme == "http" and not is_near:
        text = "A browser does not let an https:// page call {server} over http://. Use https://."
    elif not is_near:
        text = (
            "Could not reach a server at {server}. Check your connection, and {address_from}. "
            "A filter on your network, or an ad blocker, may be in the way."
        )
    else:
        text = "Could not reach a server at {server}. {how_to_start} "
        if permission == "prompt":
            text += "If the browser asks whether this site may reach it, choose Allow."
        elif not permission and permission_for(setup):
            text += "If it is running, this browser may not let a web site reach it. Try Chrome."
    return text.strip().format(
        server=address.server,
        origin=js.location.origin,
        address_from=setup.address_from,
        how_to_start=provider.how_to_start,
        setting=SETTING.get(permission_for(setup)),
    )


def local_server(setup: Setup) -> str:
    """Which of Ollama and LM Studio it is, if either, by the spec or by the port."""
    ports = {urlsplit(PROVIDERS[name].base_url).port: name for name in ("ollama", "lmstudio")}
    return setup.provider if setup.provider in ports.values() else ports.get(setup.address.port, "")


def permission_for(setup: Setup) -> str:
    """Chrome's name for the permission that this page needs to reach the server, if any."""
    if Address(js.location.origin).is_this_computer:
        return ""
    if setup.address.is_this_computer:
        return "loopback-network"
    return "local-network" if _is_on_local_network(setup.address) else ""


def _is_on_local_network(address: Address) -> bool:
    try:
        return ipaddress.ip_address(address.host).is_private
    except ValueError:
        return address.host.endswith(".local")
