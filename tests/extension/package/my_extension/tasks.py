import explore_micro as em


class Echo:
    def __init__(self, seed):
        self.statement = f"Repeat: {seed}"

    async def play(self, conversation, conditions):
        reply = await conversation.send(self.statement, None)
        return em.Episode(reply=reply.text)

    async def score(self, episode, judge):
        return em.Score(axes={"echo": em.Part(point=int(episode.reply == self.statement), reason="compared")})

    def reference(self):
        return em.Scripted((), self.statement)


class Echoes:
    task = Echo

    def __init__(self, document, origin):
        self.document = document
        self.info = em.SourceInfo(id=document["id"], family="echo", hash=document["id"], uses_box=False)
