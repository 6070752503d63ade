"""The book's figures. Each function returns a Matplotlib figure, or a list of frames.

Jupyter shows the figure by itself; elsewhere, call its `savefig`. For labels in Chinese, call its
`translate("zh")` first.
"""

from .curves import *
from .cuts import *
from .diagnosis import *
from .drawing import Drawing
from .faults import *
from .gains import *
from .overlap import *
from .photos import *
from .pipeline import *
from .scenes import *
from .sets import *
from .stride import *
from .training import *
