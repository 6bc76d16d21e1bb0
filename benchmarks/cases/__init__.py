"""A case for every public name whose cost depends on the data."""

import importlib
import pkgutil

_MODULES = [importlib.import_module(f"cases.{one.name}") for one in pkgutil.iter_modules(__path__)]
CASES = {name: case for one in _MODULES for name, case in getattr(one, "CASES", {}).items()}
# Types, decorators, switches, fixed sets, and routines that take no objects.
WITHOUT_SIZE = """Mapping Curve PrpyError fixed trainable classifier combiner prwaitbar prwarning
prtime prmemory prprogress randreset gridsize newfig delfigs showfigs fontsize mnist8 iris wine
breast spirals ismapping isfixed isuntrained istrained iscombiner parsc disperror
data_description isocc isocset"""
