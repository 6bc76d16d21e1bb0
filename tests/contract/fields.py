from prpy import *

PARAMETERS = {setfeatsize: ([2, 2],), setname: ("fruit",)}
