"""Start and end, buffers, folders, settings and file events."""

import asyncio
import os
import threading
import time
from typing import Any, NoReturn, cast

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from kwlsp.base import paths
from kwlsp.base.text import Units
from kwlsp.server.server import Server
from kwlsp.vfs.watcher import Changes

_WATCHED = "**/{*.md,kwlsp.toml,pyproject.toml}"


def register(server: Server) -> None:
    _start_and_end(server)
    _buffers(server)
    _surroundings(server)


def leave(server: Server) -> NoReturn:
    """End now: no thread is waited for, and a transaction that is cut short is rolled back."""
    for workspace in list(server.session.workspaces.values()):
        workspace.index.close()
    os._exit(0 if server.protocol.is_shut_down else 1)


def _start_and_end(server: Server) -> None:
    session = server.session
    folders: list[str] = []

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        server.loop = asyncio.get_running_loop()
        server.client_name = params.client_info.name if params.client_info else ""
        units = server.workspace.position_encoding or "utf-16"
        session.units = cast(Units, getattr(units, "value", units))
        session.options = params.initialization_options
        root = params.root_uri or (paths.to_uri(paths.absolute(params.root_path)) if params.root_path else None)
        folders.extend([folder.uri for folder in params.workspace_folders or ()] or filter(None, [root]))
        if params.process_id:
            threading.Thread(target=_follow_client, args=(server, params.process_id), daemon=True).start()
        for hook in server.on_initialize:
            hook()
        server.post(lambda: session.change_folders(folders))

    @server.feature(types.INITIALIZED)
    async def initialized(_: types.InitializedParams) -> None:
        server.ready()
        if server.supports("workspace.did_change_watched_files.dynamic_registration"):
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
            registration = types.Registration("kwlsp-files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([registration]))
        await _ask_for_settings(server)

    @server.feature(types.EXIT)
    def exit_(*_: Any) -> None:
        leave(server)

    @server.command("kwlsp.rebuildIndex")
    def rebuild_index(*_: Any) -> None:
        server.post(server.rebuild_indexes)


def _buffers(server: Server) -> None:
    session = server.session

    @server.notification(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        session.open(params.text_document.uri, params.text_document.version, params.text_document.text)

    @server.notification(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        session.edit(params.text_document.uri, params.text_document.version, params.content_changes)

    @server.notification(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        session.changed(Changes(moved=[session.path(params.text_document.uri)]))

    @server.notification(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        session.close(params.text_document.uri)


def _surroundings(server: Server) -> None:
    session = server.session

    @server.notification(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
        edited = {session.path(each.uri) for each in params.changes if each.type == types.FileChangeType.Changed}
        moved = {session.path(each.uri) for each in params.changes if each.type != types.FileChangeType.Changed}
        session.changed(Changes(edited, moved))

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    async def did_change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        added, removed = ([folder.uri for folder in folders] for folders in (params.event.added, params.event.removed))
        server.post(lambda: session.change_folders(added, removed))
        await _ask_for_settings(server)

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and "kwlsp" in params.settings:
            section = params.settings["kwlsp"]
            server.post(lambda: session.take_settings({None: section}))
        await _ask_for_settings(server)


async def _ask_for_settings(server: Server) -> None:
    if not server.supports("workspace.configuration"):
        return
    roots: list[str | None] = await server.run(lambda: [*server.session.workspaces] or [None])
    items = [types.ConfigurationItem(paths.to_uri(root) if root else None, "kwlsp") for root in roots]
    try:
        sections = await server.workspace_configuration_async(types.ConfigurationParams(items))
    except JsonRpcException:
        return
    server.post(lambda: server.session.take_settings(dict(zip(roots, sections or (), strict=False))))


def _follow_client(server: Server, client: int) -> None:
    """Leave when the client dies, though some other process may keep its pipes open."""
    import psutil

    try:
        process = psutil.Process(client)
    except (psutil.Error, ValueError, OverflowError):
        return  # it is in another container or machine, where the number means something else
    try:
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    except psutil.AccessDenied:
        return
    except psutil.NoSuchProcess:
        pass
    leave(server)
