"""A video's keywords and tags, and a person's word on them."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from vidmine_db.api.keywords import Judgement
from vidmine_db.web.render import render
from vidmine_db.web.rows import required
from vidmine_db.web.site import Here, Id

router = APIRouter()


@router.get("/videos/{video_id}/keywords")
def review(request: Request, site: Here, video_id: Id) -> Response:
    with site.reading() as db:
        video, verdicts = required(db, "video", video_id), db.keyword_verdicts(video_id)
        judged = {it.keyword for it in verdicts}
        return render(
            request,
            "keywords.html",
            video=video,
            tags=[tag for tag in video["tags"] if tag.lower() not in judged],
            keywords=db.keywords(video_id),
            noise={it.tag: it.confidence for it in db.noisy_tags(video_id)},
            verdicts=verdicts,
        )


@router.post("/videos/{video_id}/keywords/{verdict}")
def judge(site: Here, video_id: Id, verdict: Judgement, keyword: str) -> Response:
    with site.writing() as db:
        db.judge_keyword(video_id, keyword, verdict, wait=False)
    site.catch_up_soon()
    return RedirectResponse(f"/videos/{video_id}/keywords", 303)
