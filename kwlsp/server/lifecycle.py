"""Start and end, commands, buffers, folders, settings and file events. These handlers run on the event loop."""

import asyncio
import os
import threading
import time
from typing import Any, NoReturn, cast

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from kwlsp.base import paths, settings
from kwlsp.base.text import Units
from kwlsp.server.server import Server
from kwlsp.vfs.watcher import Changes

# Each glob stands alone, since Neovim 0.11 never matches one that has `*` inside braces.
_WATCHED = ["**/*.md", *(f"**/{name}" for name in settings.FILES)]


def register(server: Server) -> None:
    _register_start_and_end(server)
    _register_commands(server)
    _register_buffers(server)
    _register_workspace_changes(server)


def terminate(server: Server) -> NoReturn:
    """End the process without waiting for any thread. SQLite rolls back a transaction that is cut short."""
    for workspace in list(server.session.workspaces.values()):
        workspace.index.close()
    server.crash_guard.close()
    os._exit(0 if server.protocol.is_shut_down else 1)


def _register_start_and_end(server: Server) -> None:
    session = server.session

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        server.loop = asyncio.get_running_loop()
        server.client_name = params.client_info.name if params.client_info else ""
        units = server.workspace.position_encoding or "utf-16"
        session.units = cast(Units, getattr(units, "value", units))
        session.capabilities = params.capabilities
        session.initialization_options = params.initialization_options
        if params.process_id:
            threading.Thread(target=_end_with_client, args=(server, params.process_id), daemon=True).start()
        for hook in server.on_initialize:
            hook()
        server.loop.call_soon(session.change_folders, _folder_uris(params))  # The answer goes out first.

    @server.feature(types.INITIALIZED)
    async def initialized(_: types.InitializedParams) -> None:
        server.client_is_ready()
        if session.supports("workspace.did_change_watched_files.dynamic_registration"):
            watchers = [types.FileSystemWatcher(glob) for glob in _WATCHED]
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
            registration = types.Registration("kwlsp-files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([registration]))
        await _ask_for_settings(server)

    @server.feature(types.EXIT)
    def exit_(*_: Any) -> None:
        terminate(server)


def _register_commands(server: Server) -> None:
    @server.feature(types.WORKSPACE_EXECUTE_COMMAND)
    async def execute_command(params: types.ExecuteCommandParams) -> object:
        """A command is an async function of the JSON arguments, registered with `server.command`."""
        command = server.protocol.fm.commands.get(params.command)
        if command is None:
            raise JsonRpcInvalidParams(f"kwlsp has no command {params.command!r}")
        return await command(*(params.arguments or ()))

    @server.command("kwlsp.rebuildIndex")
    async def rebuild_index(*_: Any) -> None:
        for workspace in server.session.workspaces.values():
            workspace.index.rebuild()


def _register_buffers(server: Server) -> None:
    session = server.session

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        session.open(params.text_document.uri, params.text_document.version, params.text_document.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        session.edit(params.text_document.uri, params.text_document.version, params.content_changes)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        # A save may create the file, so it counts as more than an edit.
        session.files_changed(Changes(moved=[session.path(params.text_document.uri)]))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        session.close(params.text_document.uri)


def _register_workspace_changes(server: Server) -> None:
    session = server.session

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
        edited = {session.path(event.uri) for event in params.changes if event.type == types.FileChangeType.Changed}
        moved = {session.path(event.uri) for event in params.changes if event.type != types.FileChangeType.Changed}
        session.files_changed(Changes(edited, moved))

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    async def did_change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        added = [folder.uri for folder in params.event.added]
        removed = [folder.uri for folder in params.event.removed]
        session.change_folders(added, removed)
        await _ask_for_settings(server)

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and "kwlsp" in params.settings:
            session.set_editor_settings({None: params.settings["kwlsp"]})
        await _ask_for_settings(server)


def _folder_uris(params: types.InitializeParams) -> list[str]:
    if params.workspace_folders:
        return [folder.uri for folder in params.workspace_folders]
    if params.root_uri:
        return [params.root_uri]
    if params.root_path:
        return [paths.to_uri(paths.absolute(params.root_path))]
    return []


async def _ask_for_settings(server: Server) -> None:
    if not server.session.supports("workspace.configuration"):
        return
    roots: list[str | None] = [*server.session.workspaces] or [None]
    items = [types.ConfigurationItem(paths.to_uri(root) if root else None, "kwlsp") for root in roots]
    try:
        sections = await server.workspace_configuration_async(types.ConfigurationParams(items))
    except JsonRpcException:
        return
    server.session.set_editor_settings(dict(zip(roots, sections or (), strict=False)))


def _end_with_client(server: Server, process_id: int) -> None:
    """End when the client dies, even if some other process keeps its pipes open."""
    import psutil

    try:
        process = psutil.Process(process_id)
    except (psutil.Error, ValueError, OverflowError):
        return  # The client is in another container or machine, where the number means something else.
    try:
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    except psutil.AccessDenied:
        return
    except psutil.NoSuchProcess:
        pass
    terminate(server)
