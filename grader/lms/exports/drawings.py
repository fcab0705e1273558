from grader.figures.pictures import picture_images  # FORWARD

figure_of = picture_images  # FORWARD
