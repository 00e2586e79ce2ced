"""The protocol as LSP 3.17 has it, where pygls falls short."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import orjson
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.json_rpc import MsgId, RPCMessage

log = logging.getLogger(__name__)

_OURS = (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)


class Protocol(LanguageServerProtocol):
    initialized = False

    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def refuse(self, message_id: object, code: types.ErrorCodes, reason: str) -> None:
        self._send_data({"jsonrpc": "2.0", "id": message_id, "error": {"code": code.value, "message": reason}})

    def structure_message(self, data: dict[str, Any]) -> Any:
        """Called for every JSON object. For a message that is dealt with here it returns None."""
        if "jsonrpc" not in data:
            return data
        method = data.get("method")
        refusal = self._refusal(method) if "method" in data else None
        if refusal is None:
            try:
                return super().structure_message(
                    data if "params" in data or method is None else data | {"params": None}
                )
            except JsonRpcException:
                refusal = types.ErrorCodes.InvalidParams, f"the parameters of {method} are not valid"
        if "id" in data and "method" in data:
            self.refuse(data["id"], *refusal)
        elif isinstance(data.get("id"), str):  # whoever waits for this answer must not wait for ever
            self._handle_response(data["id"], None, types.ResponseError(refusal[0], "the client's answer is not valid"))
        else:
            log.info("dropped a message: %s", refusal[1])
        return None

    def handle_message(self, message: RPCMessage | None) -> None:
        if message is None:
            return
        if not hasattr(message, "jsonrpc"):
            request_id = message.get("id") if isinstance(message, dict) else None
            self.refuse(request_id, types.ErrorCodes.InvalidRequest, "this is not a JSON-RPC 2.0 message")
            return
        self.initialized |= getattr(message, "method", None) == types.INITIALIZE
        super().handle_message(message)

    def _refusal(self, method: object) -> tuple[types.ErrorCodes, str] | None:
        if not isinstance(method, str):
            return types.ErrorCodes.InvalidRequest, "the method is not a string"
        if method == types.EXIT:
            return None
        if self._shutdown:
            return types.ErrorCodes.InvalidRequest, f"{method} came after shutdown"
        if method == types.INITIALIZE:
            return (types.ErrorCodes.InvalidRequest, "initialize came twice") if self.initialized else None
        if not self.initialized:
            return types.ErrorCodes.ServerNotInitialized, f"{method} came before initialize"
        served = method in self.fm.features or method in self.fm.builtin_features or method == types.CANCEL_REQUEST
        return None if served else (types.ErrorCodes.MethodNotFound, f"kwlsp does not serve {method}")

    def _send_response(self, msg_id: MsgId, result: Any = None, error: types.ResponseError | None = None) -> None:
        if isinstance(result, list) and result and isinstance(result[0], dict):
            self._send_plain({"jsonrpc": "2.0", "id": msg_id, "result": result})
        else:
            super()._send_response(msg_id, result, error)

    def _send_plain(self, message: dict[str, object]) -> None:
        """It needs no converting, and the standard encoder would take an eighth of a symbol search's time."""
        try:
            body = orjson.dumps(message)
        except TypeError:  # it holds a file name that is not UTF-8
            self._send_data(message)
        else:
            assert self.writer
            self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def _get_handler(self, feature_name: str) -> Callable[[Any], Any]:
        # pygls's own buffers split lines at form feeds, and tell `C%3A` from `c:`.
        return self.fm.features[feature_name] if feature_name in _OURS else super()._get_handler(feature_name)

    def _execute_handler(self, msg_id: MsgId, *args: Any, **kwargs: Any) -> None:
        super()._execute_handler(msg_id, *args, **kwargs)
        # pygls never forgets the future of a notification.
        future: Future[Any] | None = self._request_futures.get(msg_id)
        if future:
            future.add_done_callback(lambda _: self._request_futures.pop(msg_id, None))


def is_worth_logging(record: logging.LogRecord) -> bool:
    """pygls logs a traceback for every refusal, such as that of a rename, though the client shows the reason."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
