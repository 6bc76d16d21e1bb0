"""The laws that every routine obeys, to check your own mappings as prpy checks its own."""

from collections.abc import Callable, Container
from typing import Any

from prpy.core.clustering import Clustering
from prpy.core.inputs import any_dataset
from prpy.core.routine import Routine
from prpy.testing.case import Case, NotApplicable
from prpy.testing.comparing import assert_identical, assert_same
from prpy.testing.contract import (
    a_chain_equals_its_steps,
    bad_input_is_refused,
    call_forms_agree,
    inputs_are_untouched,
    is_saved_and_loaded,
    one_seed_gives_one_result,
    pickles,
)
from prpy.testing.invariance import (
    class_names_change_nothing,
    class_order_changes_nothing,
    objects_are_mapped_one_by_one,
    pandas_order_changes_nothing,
    row_order_changes_nothing,
    units_change_nothing,
)

__all__ = [
    "INVARIANCES",
    "LAWS",
    "Case",
    "NotApplicable",
    "assert_identical",
    "assert_same",
    "check_routine",
]

Law = Callable[[Case], None]

INVARIANCES: tuple[Law, ...] = (
    units_change_nothing,
    class_names_change_nothing,
    class_order_changes_nothing,
    row_order_changes_nothing,
    pandas_order_changes_nothing,
    objects_are_mapped_one_by_one,
)
LAWS: tuple[Law, ...] = (
    call_forms_agree,
    inputs_are_untouched,
    one_seed_gives_one_result,
    a_chain_equals_its_steps,
    pickles,
    is_saved_and_loaded,
    bad_input_is_refused,
    *INVARIANCES,
)


def check_routine(
    routine: Routine,
    data: Any,
    *parameters: Any,
    unit_free: bool = False,
    tolerance: float = Case.tolerance,
    skip: Container[str] = (),
) -> dict[str, str]:
    """Raise an AssertionError if the routine breaks one of the ``LAWS`` on this data.

    Parameters
    ----------
    unit_free : bool
        Whether the method is free of the features' units, so that this is checked too.
    tolerance : float
        How far outputs may move, as a share of their range, when the same data is given in another
        order or other units. An iterative solver may need more.
    skip : names of laws, optional
        Those that the method does not obey by design.

    Returns
    -------
    dict
        The laws that were not applied, by name, each with the reason.
    """
    data = data if isinstance(data, Clustering) else any_dataset(data)
    case, skipped = Case(routine, data, parameters, unit_free, tolerance), {}
    for law in LAWS:
        try:
            if law.__name__ in skip:
                raise NotApplicable("skipped on request")
            law(case)
        except NotApplicable as reason:
            skipped[law.__name__] = str(reason)
        except AssertionError as error:
            error.add_note(f"{routine.__name__} breaks the law {law.__name__}.")
            raise
    return skipped
