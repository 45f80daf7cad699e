"""Put on a headset, be a replicant, and record demonstrations.

It imports without OpenXR or Vulkan. Opening a headset then says what to install.
"""

from rollwalk.demos.collection import Episode
from rollwalk.vr.collector import Status
from rollwalk.vr.headset import Description, Headset, HeadsetFrame
from rollwalk.vr.live import teleoperate
from rollwalk.vr.live_task import teleoperate_task
from rollwalk.vr.loop import Summary
from rollwalk.vr.panel import Panel
from rollwalk.vr.stage import Picture, Placard, Stage

__all__ = [
    "Description",
    "Episode",
    "Headset",
    "HeadsetFrame",
    "Panel",
    "Picture",
    "Placard",
    "Stage",
    "Status",
    "Summary",
    "teleoperate",
    "teleoperate_task",
]
