"""Follows LSP 3.17 where pygls does not: the life cycle's errors, malformed messages and unknown enum values."""

import logging
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

import orjson
from cattrs import Converter
from lsprotocol import types
from lsprotocol.types import ErrorCodes
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, default_converter
from pygls.protocol.json_rpc import RPCMessage

from kwlsp.server.lenient import MalformedError, readable

log = logging.getLogger(__name__)

# kwlsp serves these itself. pygls's buffers split lines at form feeds, and take `C%3A` and `c:` for two drives.
# Its commands go on running when their request is cancelled.
_REPLACED = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
)
# In these the client describes itself and its folders. To refuse one for a detail would leave it with no server.
_READ_LENIENTLY = {
    types.INITIALIZE: types.InitializeParams,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: types.DidChangeWorkspaceFoldersParams,
}


@dataclass
class Json:
    """A value that is already made of dicts and lists, so that sending it costs the event loop little."""

    value: Any


class _Rejection(NamedTuple):
    code: ErrorCodes
    reason: str


def make_converter() -> Converter:
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    converter.register_unstructure_hook(Json, lambda plain: plain.value)
    for kind in types.ALL_TYPES_MAP.values():
        if isinstance(kind, type) and issubclass(kind, Enum):
            converter.register_structure_hook(kind, _member)
    return converter


def _member(value: object, enum: type[Enum]) -> object:
    """A newer client may send a value that lsprotocol lacks. It is kept as it is, and so equals no member."""
    try:
        return enum(value)
    except ValueError:
        return value


class Protocol(LanguageServerProtocol):
    def __init__(self, server: LanguageServer, converter: Converter) -> None:
        super().__init__(server, converter)
        self.converter = converter
        self.is_initialized = False
        self.is_shut_down = False
        for method in _REPLACED:
            del self.fm.builtin_features[method]

    def to_json(self, value: object) -> Json:
        """Any thread may call this. For a large answer it takes far longer than the sending."""
        return Json(self.converter.unstructure(value))

    def send_json(self, **message: object) -> None:
        """Send a message that lsprotocol's classes cannot hold, or that has been converted already."""
        self._send_data({"jsonrpc": self.VERSION, **message})

    def reject(self, message_id: object, code: ErrorCodes, reason: str) -> None:
        self.send_json(id=message_id, error={"code": code.value, "message": reason})

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls calls this for every JSON object, the inner ones too. It returns None for a rejected message."""
        if "jsonrpc" not in data:
            return data
        if "method" not in data:
            return self._structure_response(data)
        rejection = self._rejection(data["method"])
        if rejection is None:
            try:
                params = readable(data.get("params"), _READ_LENIENTLY.get(data["method"], Any))
                return super().structure_message(data | {"params": params})
            except (JsonRpcException, MalformedError):
                rejection = _Rejection(ErrorCodes.InvalidParams, f"the parameters of {data['method']} are not valid")
        if "id" in data:
            self.reject(data["id"], rejection.code, rejection.reason)
        else:
            log.info("dropped a notification: %s", rejection.reason)
        return None

    def handle_message(self, message: RPCMessage | None) -> None:
        if message is None:
            return
        if not hasattr(message, "jsonrpc"):
            request_id = message.get("id") if isinstance(message, dict) else None
            self.reject(request_id, ErrorCodes.InvalidRequest, "this is not a JSON-RPC 2.0 message")
            return
        method = getattr(message, "method", None)
        self.is_initialized |= method == types.INITIALIZE
        self.is_shut_down |= method == types.SHUTDOWN
        super().handle_message(message)

    def _send_data(self, data: Any) -> None:
        """No request is answered while a message is serialised, and for a large move `json` takes over 100 ms."""
        assert self.writer
        try:
            body = orjson.dumps(data, default=self.converter.unstructure, option=orjson.OPT_PASSTHROUGH_DATACLASS)
        except orjson.JSONEncodeError:  # orjson refuses a file name that is not UTF-8.
            super()._send_data(data)
        else:
            log.debug("sending %s", body)
            self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def _structure_response(self, data: dict[str, Any]) -> Any:
        """A malformed response becomes an error, so that whoever awaits it does not wait for ever."""
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if not isinstance(data.get("id"), str):  # The server's own requests have strings for ids.
                return None
            error = types.ResponseError(ErrorCodes.InvalidParams, "the client's answer is not valid")
            return types.ResponseErrorMessage(id=data["id"], error=error)

    def _rejection(self, method: object) -> _Rejection | None:
        if not isinstance(method, str):
            return _Rejection(ErrorCodes.InvalidRequest, "the method is not a string")
        if method == types.EXIT:
            return None
        if self.is_shut_down:
            return _Rejection(ErrorCodes.InvalidRequest, f"{method} came after shutdown")
        if method == types.INITIALIZE:
            return _Rejection(ErrorCodes.InvalidRequest, "initialize came twice") if self.is_initialized else None
        if not self.is_initialized:
            return _Rejection(ErrorCodes.ServerNotInitialized, f"{method} came before initialize")
        if method in self.fm.features or method in self.fm.builtin_features or method == types.CANCEL_REQUEST:
            return None
        return _Rejection(ErrorCodes.MethodNotFound, f"kwlsp does not serve {method}")


def is_worth_logging(record: logging.LogRecord) -> bool:
    """pygls logs a traceback for every refusal, such as that of a rename, though the client shows the reason."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
