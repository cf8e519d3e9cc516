"""This package finds and reads the lines of a page image, and trains the models that do so.

It does not depend on Qt, SQL or Athar's projects.
"""

import os

# ONNX Runtime stores a device id and queues a report for Microsoft while it is being imported, unless this variable is
# set (see Privacy.md in its package). Every process imports this package first, and child processes inherit the value.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
