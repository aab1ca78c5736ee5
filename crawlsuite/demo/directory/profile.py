"""An attorney's own page. Those who pay have more on it."""

from html import escape

from crawlsuite.demo.directory.pages import area_name, firm_data, frame, json_ld
from crawlsuite.demo.directory.people import Person, is_paid, tier


def profile(who: Person, slugs: list[str], page_kb: int) -> str:
    areas = [area_name(slug) for slug in slugs] or ["General Practice"]
    name, firm, practice = escape(who.name), escape(who.firm), escape(", ".join(areas))
    years = f"{who.selection}: {who.licensed + 6} - {who.licensed + 9}"
    paid = is_paid(who.uuid)
    phone = f'href="tel:+1{who.phone.replace("-", "")}">{who.phone}</a>'
    contact = f"""<a class="profile-phone-header" {phone}
<a class="profile-website-header" rel="nofollow" href="{who.website}">Visit website</a>"""
    languages = (
        '<p id="languages"><span class="fw-bold">Languages spoken:</span> English, Spanish</p>'
    )
    main = f"""<div class="profile-info-card"><h1 id="attorney_name">{name}</h1>
<h2 id="attorney_profile_tagline">Top rated {escape(areas[0])} attorney in Los Angeles, California
</h2><a class="profile-profile-header" href="{who.firm_path}">{firm}</a><div class="details">
<p id="pa_areas"><span class="fw-bold">Practice areas:</span> {practice};
<a href="#practice-areas" class="tab-link">view more</a></p>
<p id="licensed_since"><span class="fw-bold">Licensed in California since:</span> {who.licensed}</p>
<p id="law_school"><span class="fw-bold">Education:</span> <a href="/schools/">{who.school}</a></p>
{languages if paid else ""}<span class="fst-italic d-block">Selected to {years}</span></div></div>
<div class="card"><div class="card-body"><h2 class="fw-bold paragraph-default">{firm}</h2>
{who.street}<br>Los Angeles, CA {who.zip_code} {contact if paid else ""}</div></div>
<div class="tab-content">{_about(who) if paid else ""}
<div class="tab-pane fade" id="practice-areas"><h3>Practice areas</h3> {practice}
{"<h3>Focus areas</h3><p>Negotiation, Trials, Appeals</p>" if paid else ""}</div>
<div class="tab-pane fade" id="achievements">
<p><span class="fw-bold">First Admitted:</span> {who.licensed}, California</p>
{_achievements(who) if paid else ""}</div>
<div class="tab-pane fade" id="map"><h3 id="poap_office_map_heading">Office location for {name}</h3>
<p id="firm_map_info">{who.street}<br>Los Angeles, CA {who.zip_code}</p>
<p>Phone: <a {phone}</p></div></div>
<div id="super_lawyers_selections"><ul id="selection_years"><li>{years}</li></ul></div>
{_elsewhere(who) if tier(who.uuid) == "poap" else ""}{_structured(who, areas)}"""
    return frame(who.name, main, page_kb=page_kb, body_class="en profile lawyer")


def _about(who: Person) -> str:
    return f"""<div class="tab-pane fade show active" id="about">
<p>{escape(who.name)} is a partner at {escape(who.firm)}.</p>
<p>The practice has served Los Angeles since {who.licensed}.</p></div>"""


def _achievements(who: Person) -> str:
    sections = (
        ("bar_activity", "Bar / Professional Activity", "County Bar Association"),
        ("pro_bono", "Pro bono / Community Service", "Neighborhood Legal Clinic"),
        ("awards", "Honors", "Advocate of the Year"),
        ("scholarly", "Scholarly Lectures / Writings", "Notes on Settlement"),
    )
    webpage = f"{who.website}people/{who.uuid[:8]}"
    return f"""<p><span class="fw-bold">Professional Webpage:</span>
<a rel="nofollow" class="profile-website-body" href="{webpage}">{webpage}</a></p>""" + "".join(
        f"""<hr><div id="{key}"><h3 id="{key}-label">{heading}</h3><ul class="list-spaced-small">
<li><span>{entry}</span>, <span>{who.licensed + 5}</span></li></ul></div>"""
        for key, heading, entry in sections
    )


def _elsewhere(who: Person) -> str:
    handle = f"model-{who.uuid[:8]}"
    links = {
        "Website": who.website,
        "LinkedIn": f"https://www.linkedin.com/in/{handle}/",
        "Facebook": f"https://www.facebook.com/{handle}",
        "Twitter": f"https://twitter.com/{handle}",
    }
    items = "".join(
        f'<li class="sm-container"><a href="{url}" aria-label="{site} - opens in a new tab">'
        f'<span class="sm-name">{site}</span></a></li>'
        for site, url in links.items()
    )
    return f"""<div class="card-body"><h2 id="additional-sources-label">Additional sources</h2>
<ul><li><a class="profile-profile-body" href="https://lawyers.findlaw.com/{handle}">FindLaw</a></li>
</ul></div><div class="card-body"><h2 id="find_me_online_heading">Find me online</h2>
<ul class="social_links">{items}</ul></div>"""


def _structured(who: Person, areas: list[str]) -> str:
    entity = {
        "@type": "Person",
        "name": who.name,
        "award": f"Selected to {who.selection}",
        "knowsAbout": areas,
        "telephone": who.phone,
        "alumniOf": {"@type": "CollegeOrUniversity", "name": who.school},
        "worksFor": firm_data(who, "LegalService"),
    }
    page = {"@type": "ProfilePage", "@id": who.path, "mainEntity": entity}
    return json_ld({"@context": "https://schema.org", "@graph": [page]})
