"""The addresses at which the service is reached."""

import ipaddress
import socket

import psutil

from geom.server.settings import is_loopback

EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}
"""The hosts that stand for all of a machine's addresses, each with its loopback."""


def address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def link_for_others(host: str, port: int) -> str | None:
    """The page's address for another device, if one can reach it."""
    if is_loopback(host):
        return None
    found = _own_address(host) if host in EVERYWHERE else host
    return found and f"{address(found, port)}/"


def _own_address(host: str) -> str | None:
    """That of a network that is up. Homes use 192.168, and containers and VPNs seldom do."""
    family, states = socket.AF_INET6 if ":" in host else socket.AF_INET, psutil.net_if_stats()
    found = [
        ipaddress.ip_address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == family and name in states and states[name].isup
    ]
    usable = [str(each) for each in found if not (each.is_loopback or each.is_link_local)]
    return min(usable, key=lambda each: not each.startswith("192.168."), default=None)
