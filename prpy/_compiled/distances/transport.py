"""The transportation problem between bags, by successive shortest paths.

One solver gives both the earth mover's distance and the cost of the best linear assignment.
Ahuja, Magnanti and Orlin, Network Flows, 1993, 9.7.
"""

import numpy as np

from prpy._compiled.jit import as_input, compiled, inlined


@inlined
def _least_cost(
    cost: np.ndarray,
    supply: int,
    capacity: int,
    reals: np.ndarray,
    work: np.ndarray,
    flow: np.ndarray,
) -> float:
    """Of sending ``supply`` units from each row to columns that each take at most ``capacity``."""
    n, m = cost.shape
    row_price, column_price, distance, row_distance = reals[0], reals[1], reals[2], reals[3]
    room, from_row, from_column, settled, queue = work[0], work[1], work[2], work[3], work[4]
    row_price[:n], column_price[:m], room[:m], flow[:m, :n] = 0, 0, capacity, 0
    for source in range(n):
        left = supply
        while left:
            # Dijkstra on the reduced costs. A full column leads on to the rows that fill it.
            distance[:m], settled[:m], from_column[:n] = np.inf, 0, -1
            queue[0], row_distance[source], from_column[source] = source, 0, m
            scanned, reached = 0, 1
            while True:
                for row in queue[scanned:reached]:
                    base = row_distance[row] - row_price[row]
                    for j in range(m):
                        length = base + cost[row, j] - column_price[j]
                        if length < distance[j] and not settled[j]:
                            distance[j], from_row[j] = length, row
                scanned, end = reached, -1
                for j in range(m):
                    if not settled[j] and (end < 0 or distance[j] < distance[end]):
                        end = j
                if room[end]:
                    break
                settled[end] = 1
                for row in range(source):
                    if flow[end, row] and from_column[row] < 0:
                        queue[reached], from_column[row] = row, end
                        row_distance[row] = distance[end]
                        reached += 1
            for row in queue[:reached]:
                row_price[row] += distance[end] - row_distance[row]
            for j in range(m):
                if settled[j]:
                    column_price[j] -= distance[end] - distance[j]
            amount, row = min(left, room[end]), from_row[end]
            while row != source:
                amount = min(amount, flow[from_column[row], row])
                row = from_row[from_column[row]]
            room[end], left = room[end] - amount, left - amount
            while end < m:
                row = from_row[end]
                flow[end, row] += amount
                end = from_column[row]
                if end < m:
                    flow[end, row] -= amount
    total = 0.0
    for j in range(m):
        for row in range(n):
            total += flow[j, row] * cost[row, j]
    return total


@compiled
def _all_pairs(cost: np.ndarray, rows: np.ndarray, columns: np.ndarray, assign: bool) -> np.ndarray:
    out = np.empty((len(rows) - 1, len(columns) - 1))
    tallest, widest = np.diff(rows).max(), np.diff(columns).max()
    most = max(tallest, widest)
    reals, work = np.empty((4, most)), np.empty((5, most), np.int64)
    flow = np.empty((most, min(tallest, widest)), np.int64)
    for i in range(len(out)):
        for j in range(out.shape[1]):
            pair = cost[rows[i] : rows[i + 1], columns[j] : columns[j + 1]]
            wide = pair if len(pair) <= pair.shape[1] else pair.T
            n, m = wide.shape
            supply, capacity = (1, 1) if assign else (m, n)
            total = _least_cost(wide, supply, capacity, reals, work, flow)
            out[i, j] = total if assign else total / (n * m)
    return out


def transport_costs(
    cost: np.ndarray, rows: np.ndarray, columns: np.ndarray, *, assign: bool
) -> np.ndarray:
    """For each block of finite costs between these bounds, the earth mover's distance.

    With ``assign`` it is the least cost of giving each of the fewer instances a partner of its own.
    """
    if cost.shape != (rows[-1], columns[-1]) or not np.isfinite(cost).all():
        raise ValueError("the costs must be finite, and as many as the bounds say.")
    bounds = as_input(rows, np.int64), as_input(columns, np.int64)
    return _all_pairs(as_input(cost, np.float64), *bounds, assign)
