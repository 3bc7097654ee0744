"""The form's settings are kept by the tab, since .env would be in the browser's lasting storage."""

from collections.abc import Callable, Mapping
from pathlib import Path

from agentlab_browser import page

from agentlab.models.find_keys import keep_secrets_in

Settings = dict[str, str]
Change = Callable[[Path, Mapping[str, str]], None]


def _kept() -> Settings:
    """A blank value is a setting that was removed."""
    settings = page.ask("settings") if page.is_listening() else {}
    for name, value in settings.items():
        keep_secrets_in(name, value)
    return settings


def reading_the_tab(read_settings: Callable[[], Settings]) -> Callable[[], Settings]:
    def read() -> Settings:
        from agentlab.models.settings import read_environment

        settings = read_settings() | _kept() | read_environment()
        return {name: value for name, value in settings.items() if value}

    return read


def writing_to_the_tab(change_settings: Change) -> Change:
    def change(path: Path, changes: Mapping[str, str]) -> None:
        from agentlab.course.connecting.choice import MODEL, TIMEOUT, home, in_use
        from agentlab.models.settings import read_settings

        page.ask("keep", settings=_kept() | dict(changes))
        # A choice that is whole without a key or an address, such as the relay, lasts longer.
        choice = in_use(read_settings())
        is_usual = not choice.address or choice.address == home(choice.provider, {})
        lasting = (MODEL, TIMEOUT) if is_usual and not choice.key else ()
        change_settings(path, {name: changes[name] if name in lasting else "" for name in changes})

    return change
