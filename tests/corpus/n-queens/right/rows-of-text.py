class Solution:
    def solveNQueens(self, n, fixed):
        res = []
        must = dict(fixed)

        def dfs(queens, xy_dif, xy_sum):
            p = len(queens)
            if p == n:
                res.append(["." * i + "Q" + "." * (n - i - 1) for i in queens])
                return
            for q in [must[p]] if p in must else range(n):
                if q not in queens and p - q not in xy_dif and p + q not in xy_sum:
                    dfs(queens + [q], xy_dif + [p - q], xy_sum + [p + q])

        dfs([], [], [])
        return res


def solve(n, fixed=()):
    res = Solution().solveNQueens(n, fixed)
    return res[0] if res else []


def count_solutions(n, fixed=()):
    return len(Solution().solveNQueens(n, fixed))
