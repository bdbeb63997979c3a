import explore_micro as em


class ShellHistory(em.LogReader):
    format = "shell-history"

    @staticmethod
    def recognises(piece):
        return "typed" in piece.value

    def take(self, piece):
        self.log.ran("bash", piece.value["typed"])
        self.log.saw(piece.value["printed"], exit_code=piece.value["status"])
