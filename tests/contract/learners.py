from prpy import *
from tests.contract.combine import joined

PARAMETERS = {
    nulibsvc: (proxm("r", 2), 0.3),
    perc: (30,),
    pklibsvc: (2,),
    rblibsvc: (2,),
}
DATA = {perc: joined}
