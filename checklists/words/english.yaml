# What the search knows of English. All of it is model-labelled.

# These say nothing about a hazard.
fillers: a about across all also am an and any anything are around as at be because been being but by
  can could did do does due during each etc for from get gets getting go goes going got had has have
  having he her here hid his how i if in into is it its just kind like look looking looks lot lots made
  make makes me my of on onto or our quite rather really s seem seems she should show showing shows so
  some somewhat sort such t than that the their them then there these they this those to up us very
  was we were what when where which while who why will with would you your

# These say little, so they count for little.
vague: area camera case effect frame hazard image issue object part photo picture problem region scene
  see seen shot something stuff surface thing too video view visible

# The words of one line stand for each other: British and American first, then forms that a stemmer
# does not join, then plain synonyms.
alike:
- colour color colourful colorful hue
- grey gray
- windscreen windshield
- tyre tire
- kerb curb
- pavement sidewalk footpath walkway
- lorry truck hgv semi
- motorway highway freeway autobahn interstate expressway
- torch flashlight
- lift elevator
- petrol gasoline
- rubbish trash garbage waste
- trolley cart
- junction intersection crossroads
- tarmac asphalt blacktop
- chequered checkered checked chequerboard checkerboard checker
- artefact artifact
- aluminium aluminum
- vapour vapor
- centre center middle
- matt matte
- plough plow
- licence license
- analogue analog
- harbour harbor
- louvre louver
- lustre luster
- jewellery jewelry
- neighbour neighbor
- labelled labeled
- autumn fall
- advert advertisement advertising ad commercial
- quantisation quantization quantised quantized
- posterisation posterization posterised posterized
- unsynchronised unsynchronized desynchronised desynchronized unsynced desync asynchronous
- sync synchronisation synchronization synchronised synchronized
- tap faucet
- cupboard closet wardrobe
- sofa couch settee
- aircraft aeroplane airplane
- drone uav quadcopter multicopter quadrotor copter
- burnt burned
- blur blurry blurriness fuzzy unsharp
- fog foggy
- mist misty
- haze hazy
- smoke smoky smokey
- steam steamy
- dust dusty
- dirt dirty grimy unclean mucky filthy grubby
- mud muddy
- rain rainy
- snow snowy
- sun sunny sunlight sunshine sunlit
- cloud cloudy
- ice icy frozen
- frost frosty
- storm stormy
- wind windy
- sand sandy
- grass grassy
- wood wooden timber
- noise noisy
- grain grainy
- shadow shadowy shade shady
- shine shiny glossy gloss polished gleaming
- sparkle sparkly glisten twinkle glittery
- shake shaky shaken
- wobble wobbly
- wave wavy
- stripe stripy stripey
- streak streaky
- smudge smudgy
- spot spotty
- patch patchy
- mess messy
- block blocky
- pixelated pixellated pixelation
- leaf leaves leafy
- shelf shelves
- lens lenses
- light lit illumination illuminated
- lamp light luminaire
- hide hidden
- break broken
- bend bent
- blow blown
- spin spun
- repeat repetitive repetition recurring
- occlusion occluded occluder
- overexposure overexposed
- underexposure underexposed
- exposure exposed
- backlit backlight
- distance distant far faraway remote
- close near nearby
- person people pedestrian human man woman walker someone
- child children kid
- car vehicle automobile
- bicycle bike cycle cyclist
- motorbike motorcycle moped
- road street roadway
- floor ground
- corridor hallway
- shop store
- building house facade
- bush shrub
- forest woods woodland
- sea ocean
- insect bug
- clothes clothing jacket coat shirt trousers pants
- wire cable cord
- pole post
- pillar column
- box carton crate parcel package
- screen monitor display
- drop droplet raindrop
- image picture photo frame shot footage
- object thing item stuff
- large big huge giant massive
- small tiny little
- thin narrow slim skinny
- fast quick rapid speedy
- strong intense harsh extreme severe heavy
- weak faint subtle low poor
- bad poor wrong incorrect faulty
- dark dim darker darkest
- bright brighter brightest brilliant
- plain blank featureless
- 'no without lack missing zero not none cannot'
- same identical equal alike
- different unequal mismatch inconsistent uneven
- many multiple several numerous
- two both double twice
- one single
- swap switch exchange flip reverse
- edge border boundary margin
- move motion movement
- slant tilt slope incline
- warp distort deform
- obstruct block obscure cover
- dazzle blinding blinded
- wet damp soaked moist
- flare flair
- align alignment lined
- jpeg jpg mjpeg
- table desk worktop countertop counter workbench
