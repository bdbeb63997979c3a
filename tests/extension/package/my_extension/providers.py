import explore_micro as em


class Fixed:
    priced = True

    def __init__(self, name, base_url, wallet):
        self.name, self.text, self.wallet = f"fixed/{name}", name, wallet

    async def complete(self, messages, tools=()):
        self.wallet.check()
        usage = em.Usage(dollars=0.01)
        self.wallet.pay(usage)
        return em.Completion(em.Message("assistant", self.text), usage, seconds=0)

    async def close(self):
        pass
