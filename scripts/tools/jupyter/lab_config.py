# The settings of scripts/lab. Options on its command line override them.
import os
import urllib.parse

c = get_config()  # noqa: F821

c.ServerApp.ip = "127.0.0.1"
# Links in the notebooks lead to docs/ and pkg/, so serve the whole checkout.
c.ServerApp.root_dir = os.environ["CONVSPECTRA_ROOT"]
c.ServerApp.allow_root = True  # Containers and CI have no other user.
c.MappingKernelManager.default_kernel_name = "gonb"
c.LabApp.default_url = "/lab/tree/" + urllib.parse.quote(os.environ["CONVSPECTRA_NOTEBOOK"])

# Stay off the network.
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
c.LabApp.extension_manager = "readonly"
