"""How the JupyterLab that patrec starts talks to the browser."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once. Otherwise TCP holds a picture back for 40 ms behind 'busy'."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
