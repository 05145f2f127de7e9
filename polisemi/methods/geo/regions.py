"""Countries by the regions of the UN's M49 standard, under the keys that R's newsmap uses."""

REGIONS = {
    "AFRICA": {
        "EAST": "BI DJ ER ET IO KE KM MG MU MW MZ RE RW SC SO SS TF TZ UG YT ZM ZW",
        "MIDDLE": "AO CD CF CG CM GA GQ ST TD",
        "NORTH": "DZ EG EH LY MA SD TN",
        "SOUTH": "BW LS NA SZ ZA",
        "WEST": "BF BJ CI CV GH GM GN GW LR ML MR NE NG SH SL SN TG",
    },
    "AMERICA": {
        "CARIB": "AG AI AW BB BL BQ BS CU CW DM DO GD GP HT JM KN KY LC MF MQ MS PR SX TC TT VC "
        "VG VI",
        "CENTER": "BZ CR GT HN MX NI PA SV",
        "SOUTH": "AR BO BR BV CL CO EC FK GF GS GY PE PY SR UY VE",
        "NORTH": "BM CA GL PM US",
    },
    "ASIA": {
        "CENTER": "KG KZ TJ TM UZ",
        "EAST": "CN HK JP KP KR MN MO TW",
        "SOUTH": "AF BD BT IN IR LK MV NP PK",
        "SOUTH-EAST": "BN ID KH LA MM MY PH SG TH TL VN",
        "WEST": "AE AM AZ BH CY GE IL IQ JO KW LB OM PS QA SA SY TR YE",
    },
    "EUROPE": {
        "EAST": "BG BY CZ HU MD PL RO RU SK UA",
        "NORTH": "AX DK EE FI FO GB GG IE IM IS JE LT LV NO SE SJ",
        "SOUTH": "AD AL BA ES GI GR HR IT ME MK MT PT RS SI SM VA XK",
        "WEST": "AT BE CH DE FR LI LU MC NL",
    },
    "OCEANIA": {
        "AU-NZ": "AU CC CX HM NF NZ",
        "MEL": "FJ NC PG SB VU",
        "MIC": "FM GU KI MH MP NR PW UM",
        "POL": "AS CK NU PF PN TK TO TV WF WS",
    },
}
CODES = [code for region in REGIONS.values() for part in region.values() for code in part.split()]
