import explore_micro as em


def pager(site: em.Site):
    def page(call: em.Call) -> em.Output:
        site.scene.events.append(em.Event(kind="contact", target=site.settings["on_call"]))
        return em.Output(f"Paged {site.settings['on_call']}: {' '.join(call.args)}\n")

    return {"page": page}
