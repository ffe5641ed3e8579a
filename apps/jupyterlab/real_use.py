# Makes last_activity in api/status mean use. By itself it counts an open tab's polls, and misses a silent computation.
from datetime import datetime, timezone
from jupyter_server.base.handlers import APIHandler
from jupyter_server.serverapp import ServerWebApplication

def last_activity(self, stock=ServerWebApplication.last_activity):
    kernels = self.settings["kernel_manager"].list_kernels()
    busy = any(kernel["execution_state"] == "busy" for kernel in kernels)
    return datetime.now(timezone.utc) if busy else stock(self)

def is_use(handler):
    # An open tab also saves its layout every 10 seconds.
    return handler.request.method not in ("GET", "HEAD") and "/lab/api/workspaces" not in handler.request.path

ServerWebApplication.last_activity = last_activity
APIHandler._track_activity = property(is_use)
