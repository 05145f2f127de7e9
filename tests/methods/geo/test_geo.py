"""geo_dictionary(), on each kind of name that is easily missed or mistaken."""

import pytest

import polisemi as ps

LANGUAGES = ["ar", "de", "en", "es", "fr", "he", "it", "ja", "pt", "ru", "tr", "zh_cn", "zh_tw"]


def countries(toks, dictionary, **options):
    return " ".join(ps.as_character(ps.tokens_lookup(toks, dictionary, levels=3, **options)))


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "let us go to a turkey dinner in Indiana, and polish a guinea pig", ""),
        ("en", "Nigeria, Nigerian, Nigerien, Dominican Republic, Dominica", "NG NG NE DO DM"),
        ("en", "Turkey, TURKEY, the US, the U.S. and france", "TR TR US US FR"),
        ("en", "South Sudan, Papua New Guinea, Guinea-Bissau, New Mexico", "SS PG GW US"),
        ("en", "China's and Iran’s US-led Israeli-Palestinian talks", "CN IR US IL PS"),
        ("en", "Cote d'Ivoire, Côte d’Ivoire, St. Lucia, Saint Lucia", "CI CI LC LC"),
        ("en", "Kyiv, Kiev, Sao Paulo and Washington", "UA UA BR US"),
        ("en", "a male pest in Hyderabad, Valencia or Victoria", ""),
        ("en", "Latin American French-speaking ports on the Indian Ocean", ""),
        ("fr", "L'Espagne et l’Italie, aujourd'hui", "ES IT"),  # elided articles
        ("fr", "une réunion d'Afrique du Sud à Moscou", "ZA RU"),
        ("it", "chi usa male le carte dell'Italia a Monaco di Baviera", "IT DE"),
        ("es", "irán a Irán por la paz, y a La Paz", "IR BO"),
        ("pt", "o peru do Peru, o Irã e o Irão", "PE IR IR"),
        ("de", "Deutschlands Essen in den Vereinigten Staaten, US-Politik", "DE US US"),
        ("ru", "для того в России, с Китаем, из Египта, Южного Судана, Москвы", "RU CN EG SS RU"),
        ("tr", "Türkiye'nin mısır ve Mısır’a Suriyeliler, Güney Sudan'da", "TR EG SY SS"),
        ("ar", "والعراق للسعودية الاردن جنوب السودان دعم مالي", "IQ SA JO SS"),
        ("he", 'בישראל ולמצרים ארה"ב בדרום סודן', "IL EG US SS"),
        ("zh_cn", "印度尼西亚举行选举", "ID"),  # not India
        ("zh_cn", "发展中国家和美国人在白俄罗斯", "US BY"),
        ("zh_tw", "印度尼西亞舉行選舉", "ID"),
        ("ja", "タイヤの価格", ""),  # "tyre", not Thailand
        ("ja", "タイの首相は米国と東京へ", "TH US JP"),
        ("nl", "Duitsland en Parijs", "DE FR"),
    ],
)
def test_finds_the_countries_in_a_text(lang, text, expected):
    assert countries(ps.tokens(text), ps.geo_dictionary(lang)) == expected


@pytest.mark.parametrize("option", ["remove_punct", "split_hyphens", "split_elisions"])
def test_names_are_found_under_other_options_of_tokens(option):
    toks = ps.tokens("L'Espagne, la Côte d'Ivoire et la Guinée-Bissau", **{option: True})
    assert countries(toks, ps.geo_dictionary("fr")) == "ES CI GW"


@pytest.mark.parametrize("padding", [False, True])
def test_names_are_found_without_their_stop_words(padding):
    toks = ps.tokens("the Democratic Republic of the Congo")
    toks = ps.tokens_remove(toks, ps.stopwords("en"), padding=padding)
    assert countries(toks, ps.geo_dictionary()) == "CD"


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_name_gives_its_own_country_alone(lang):
    geo = ps.geo_dictionary(lang)
    assert geo.root.depth() == 3
    names = {code: patterns[0] for code, patterns in geo.flat(3).items()}
    assert len(names) == 249
    toks = ps.as_tokens({code: name.split(" ") for code, name in names.items()})
    assert ps.as_list(ps.tokens_lookup(toks, geo, levels=3)) == {code: [code] for code in names}


def test_the_rules_stay_with_the_dictionary(tmp_path):
    geo = ps.geo_dictionary()
    ps.write_rds(geo, tmp_path / "geo.rds")
    toks = ps.tokens("let us see New Mexico, not Latin America")
    for copy in (geo[["AMERICA"]], ps.read_rds(tmp_path / "geo.rds")):
        assert countries(toks, copy) == "US"
    assert ps.as_character(ps.tokens_keep(ps.tokens("us US"), geo)) == ["US"]
    cased = ps.dfm(ps.tokens("let us see France"), tolower=False)
    with pytest.warns(ps.PolisemiWarning, match="phrases"):
        counts = ps.dfm_lookup(cased, geo, levels=3)
    assert counts.matrix.sum() == 1


def test_an_explicit_scope_overrides_the_dictionarys():
    assert countries(ps.tokens("South Sudan"), ps.geo_dictionary(), nested_scope="key") == "SS SD"


@pytest.mark.parametrize("lang", ["english", "", "../en", "xx"])
def test_an_unknown_language_is_refused(lang):
    with pytest.raises(ValueError, match="language code"):
        ps.geo_dictionary(lang)


def test_names_lost_to_lower_case_are_pointed_out():
    counts = ps.dfm(ps.tokens("Turkey and the US"))
    with pytest.warns(ps.PolisemiWarning) as caught:
        ps.dfm_lookup(counts, ps.geo_dictionary("en"))
    assert "before lowering case" in str(caught[0].message)
